import { useEffect, useState } from 'react';
import { type Options, type Report, observe } from 'streamgauge';

/**
 * Measures the page's model requests while the component is mounted, and gives the latest report.
 * The options are read once, so they may be written inline.
 */
export function useStreamgauge(options?: Options): Report | undefined {
  const [report, setReport] = useState<Report>();
  const [firstOptions] = useState(options);
  useEffect(() => observe(setReport, firstOptions), [firstOptions]);
  return report;
}

// A week of reports takes seconds to read and to summarize, so that happens off the page's thread.
import { expose, proxy } from 'comlink';
import { createSummarizer } from 'streamgauge/export';
import { Dataset } from './dataset.js';

const createDataset = async () => proxy(new Dataset(await createSummarizer()));
export type CreateDataset = typeof createDataset;

expose(createDataset);

'use client';
import { useEffect } from 'react';
import { measurePage } from '../page.js';

export function Gauge() {
  useEffect(measurePage, []);
  return <h1>Rendered on the server</h1>;
}

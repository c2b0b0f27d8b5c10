const { BASE_URL, CHROMIUM_PATH, FIREFOX_PATH } = process.env;

const projects = [
  { name: 'chromium', use: { launchOptions: { executablePath: CHROMIUM_PATH } } },
  // This channel drives a stock Firefox, so that no browser has to be downloaded.
  // Playwright 1.66 sends it a command that Firefox 153 lacks, so this project has an earlier version than ours.
  {
    name: 'firefox',
    use: { browserName: 'firefox', channel: 'moz-firefox', launchOptions: { executablePath: FIREFOX_PATH } },
  },
];

export default {
  timeout: 120_000,
  workers: 1,
  use: { baseURL: BASE_URL },
  projects: projects.filter(({ use }) => use.launchOptions.executablePath),
};

// The real apps, with their pinned versions. `{port}` and `{model}` are filled in when one starts.
// An app with `hasRecipe` gets the tag as docs/install.md says, and `options` follow the command given there.
const web = (name) => ({ name, folder: 'web', command: 'node server.js', path: `/${name}` });
const python = (name, version, more) => ({
  name,
  folder: 'python',
  packages: [`${name}==${version}`, 'openai==3.76.1'],
  hasRecipe: true,
  ...more,
});

export const APPS = [
  web('assistant-ui'),
  web('deep-chat'),
  web('htmx'),
  python('chainlit', '2.12.0', {
    command: 'chainlit run app.py -h --host 127.0.0.1 --port {port}',
    settingsFile: '.chainlit/config.toml',
  }),
  python('gradio', '6.34.0', {
    command: 'python app.py',
    env: { GRADIO_SERVER_NAME: '127.0.0.1', GRADIO_SERVER_PORT: '{port}', GRADIO_ANALYTICS_ENABLED: 'False' },
  }),
  python('nicegui', '4.2.0', { command: 'python app.py' }),
  python('panel', '1.9.6', {
    options: ['--address=127.0.0.1', '--port={port}'],
    env: { BOKEH_ALLOW_WS_ORIGIN: '127.0.0.1:{port}' },
  }),
  python('streamlit', '1.69.0', {
    env: {
      STREAMLIT_SERVER_ADDRESS: '127.0.0.1',
      STREAMLIT_SERVER_PORT: '{port}',
      STREAMLIT_SERVER_HEADLESS: 'true',
      STREAMLIT_BROWSER_GATHER_USAGE_STATS: 'false',
    },
  }),
  python('open-webui', '0.12.4', {
    command: 'open-webui serve --host 127.0.0.1 --port {port}',
    hasRecipe: false,
    lacksTag: true,
    packages: ['open-webui==0.12.4'],
    // Gigabytes that only local embedding and speech need.
    leftOut: ['accelerate', 'colbert-ai', 'faster-whisper', 'sentence-transformers', 'torch', 'unstructured'],
    // No login, and no address but the model's.
    env: {
      WEBUI_AUTH: 'False',
      DATA_DIR: '.',
      OFFLINE_MODE: 'True',
      ENABLE_VERSION_UPDATE_CHECK: 'False',
      ENABLE_OLLAMA_API: 'False',
      OLLAMA_BASE_URL: '{model}',
      OPENAI_API_BASE_URL: '{model}/v1',
      RAG_EMBEDDING_ENGINE: 'openai',
      RAG_OPENAI_API_BASE_URL: '{model}/v1',
      // The model gives one answer to everything, which would make a poor title.
      ENABLE_TITLE_GENERATION: 'False',
    },
  }),
];

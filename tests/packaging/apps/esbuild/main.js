import { measurePage } from './page.js';

measurePage({ assetsUrl: '/streamgauge/' });

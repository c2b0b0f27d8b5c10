import { measurePage } from '../page.js';

measurePage();

export { namesSecret } from './credentials/names.js';

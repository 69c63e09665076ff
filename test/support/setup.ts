import { closeSandboxes } from './sandbox.mjs';

afterEach(closeSandboxes);

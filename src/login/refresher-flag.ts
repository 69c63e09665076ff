/** The argument that makes our launcher a refresher. The number is the version of the messages in refresher.ts. */
export const REFRESHER = '--refresh-login-1';

/** Whether this run has changed anything. One that has not must write nothing at all, not even a code cache. */
export const committed = { any: false };

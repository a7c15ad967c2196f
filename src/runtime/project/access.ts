// The `access` section of a project file: who may use its server.

/** An admin may do all that the others may. */
export const ROLES = ['read', 'push', 'admin'] as const;

export type Role = (typeof ROLES)[number];

export const inputs = {};

export interface Outputs {}

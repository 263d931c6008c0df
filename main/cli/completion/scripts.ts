/// <reference types="vite/client" />
// Each only asks `skillkeep __complete`, so an installed script never falls behind the commands.
export { default as bash } from './skillkeep.bash?raw';
export { default as fish } from './skillkeep.fish?raw';
export { default as zsh } from './skillkeep.zsh?raw';

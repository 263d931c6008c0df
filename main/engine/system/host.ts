// The command line needs these before it loads the engine, and may not import from main/disk.
export { currentHost, expandPath, placesOf, type Host } from '../../disk/host';

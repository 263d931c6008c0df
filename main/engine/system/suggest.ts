// The command line may not import from main/core.
export { didYouMean } from '../../core/suggest';

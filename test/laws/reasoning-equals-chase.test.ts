import { describe } from 'vitest';
import { checkAgainstChase, checkBetweenChases } from './chased.js';
import { reasoningScenarios } from './generate/reasoning-scenarios.js';
import { lawOver } from './law.js';

describe('reasoning', () => {
  lawOver(reasoningScenarios(['ql']), 'in OWL 2 QL gives the answers of the chase', 150, checkAgainstChase);
  lawOver(reasoningScenarios(['inference']), 'beyond it, with no existentials, does too', 80, checkAgainstChase);
  lawOver(
    reasoningScenarios(['ql', 'inference'], { hasAliases: true }),
    'with owl:sameAs does too',
    50,
    checkAgainstChase,
  );
  lawOver(
    reasoningScenarios(['mixed'], { isMonotone: true }),
    'with both is sound, complete among named individuals, and complete unless it warns',
    80,
    checkBetweenChases,
  );
});

"""The parts of the prover behind `identity.is_zero`. They use exact arithmetic only, and none of the engine."""

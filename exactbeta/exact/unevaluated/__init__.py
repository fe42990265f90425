"""sympy expressions that stay as they are written: Γ(10^9) must never be worked out."""

"""Calculus on sums of kernels q(x) x^(a-1) (1-x)^(b-1): areas, roots, turning points, level sets and integrals."""

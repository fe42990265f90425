"""A vaccine's efficacy, where 8 of 170 cases were vaccinated and the arms were equally large (Polack et al., 2020)."""

import exactbeta as eb
from exactbeta import theta

share = eb.infer(eb.beta("0.700102", 1), heads=8, trials=170).posterior  # of the cases that are vaccinated
efficacy = share.transform(1 - theta / (1 - theta))

print(f"Mean efficacy       {efficacy.mean():.2%}")
print(f"Most likely         {efficacy.mode():.2%}")
print("95% equal-tailed    {:.2%} to {:.2%}".format(*efficacy.interval(0.95)))
print("95% HDI             {:.2%} to {:.2%}".format(*efficacy.hdi(0.95)))
print(f"P(efficacy <= 30%)  {efficacy.cdf('30%'):.2e}")

eb.plot(efficacy, interval="hdi", label="efficacy").figure.savefig("vaccine_efficacy.png", dpi=150)

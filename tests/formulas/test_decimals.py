import random
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

from workbench.formulas.decimals import magnitude, round_to


def test_rounding_agrees_with_the_decimal_module_on_ties_and_powers_of_ten():
    draw = random.Random(0)
    wholes = [1, 5, 15, 25, 995, 10**20 - 1, 10**20 + 1, *(draw.randrange(1, 10**4) for _ in range(300))]
    for whole in wholes:
        number = Decimal(f"{draw.choice('+-')}{whole}e{draw.randrange(-30, 30)}")
        assert magnitude(Fraction(number)) == number.adjusted()
        for direction, mode in (("up", ROUND_CEILING), ("down", ROUND_FLOOR), ("nearest", ROUND_HALF_EVEN)):
            for digits in (1, 2, 3, 7):
                assert round_to(Fraction(number), digits, direction) == Context(digits, mode).plus(number)

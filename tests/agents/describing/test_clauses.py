import pytest

from workbench.agents.compiler.documents import from_text
from workbench.agents.describing.clauses import clauses_of


def numbers(text):
    return [number for clause in clauses_of([from_text(text)]) for number in clause.numbers]


def read(number):
    direction = number.direction
    return f"{direction.relation}{'?' * (not direction.sure)} {number.value}" if direction else number.value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Stress must not exceed 160 MPa and sag be less than 5 mm under 2 kN.", "<= 160 MPa; < 5 mm; <? 2 kN"),
        ("Weigh no more than 9 kg, not be longer than 2 m, and cost 400 EUR or less.", "<= 9 kg; <= 2 m; <= 400 EUR"),
        ("The width is between 20 and 60 mm, the height 3-9 cm.", ">= 20 mm; <= 60 mm; >= 3 cm; <= 9 cm"),
        ("It must not be less than 3 kg and must never fall below -10 °C.", ">= 3 kg; >= -10 degC"),
        ("Keep the temperature rise under 15 °C at an ambient of 40 °C.", "< 15 K; 40 degC"),
        ("It must not drop under 5 °C.", ">= 5 degC"),
        ("It must stay at least 15 °C below the onset of 90 °C.", "15 K; 90 degC"),
        ("The oven must be at 80 ± 2 °C.", "80 degC; 2 K"),
        ("A 3-m span must carry loads up to 5 kN.", "3 m; <=? 5 kN"),
        ("It must not yield under 5 kN. Avoid speeds above 3 m/s.", "5 kN; 3 m/s"),
        ("It must not rust, weigh over 9 kg or leak.", "9 kg"),
        ("It must not:\n- weigh more than 9 kg", "9 kg"),
        ("It must weigh under 9 kg or cost under 400 EUR.", "9 kg; 400 EUR"),
        ("If the ambient is above 40 °C, the fan must run at 3000 rpm or more.", "40 degC; 3000 rpm"),
        ("流速不得超过2米/秒且不低于0.5米/秒，质量在9千克以下。", "<= 2 米/秒; >= 0.5 米/秒; <= 9 千克"),
        ("温度不得低于-10℃。不锈钢管长度至少为3米。", ">= -10 degC; >= 3 米"),
    ],
)
def test_a_number_has_a_direction_only_where_its_words_settle_one(text, expected):
    assert "; ".join(map(read, numbers(text))) == expected


def test_equal_numbers_are_each_quoted_at_their_own_place():
    text = "# Hoist\n\n5. The **hook** weighs 5 kg,\n   and the chain 15 kg, the drum 5 kg."

    quotes = [number.quote for number in numbers(text)]

    assert [(quote.text, quote.place) for quote in quotes] == [
        ("5 kg", "line 3, column 24"),
        ("15 kg", "line 4, column 18"),
        ("5 kg", "line 4, column 34"),
    ]
    assert all(text[quote.start : quote.end] == quote.text for quote in quotes)


@pytest.mark.parametrize("text", ["It must last at least 2 million cycles.", "~~It must weigh under 9 kg.~~"])
def test_what_cannot_be_read_safely_gives_no_number(text):
    (clause,) = clauses_of([from_text(text)])

    assert clause.obstacle and not clause.numbers

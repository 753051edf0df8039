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
        ("Neither side may exceed 2 m.", "2 m"),
        ("For flows above 5 L/min the pressure drop must stay below 2 bar.", "5 L/min; 2 bar"),
        ("It must work at ambients between -20 and 50 °C. 工作电压为9~18V。", "-20 degC; 50 degC; 9 V; 18 V"),
        ("The approach must be at least 5 °C, and water may warm up 10 °C at most.", ">= 5 K; <= 10 K"),
        ("It must deliver at least 50 L a minute.", ">= 50 L/minute"),
        ("It must cool the oil from 90 °C to 60 °C or less.", "90 degC; <= 60 degC"),
        ("It must heat water from 20 to 80 °C. 水温须从20至80℃。", "20 degC; 80 degC; 20 degC; 80 degC"),
        ("The bore must be from 20 to 60 mm, the store -10 to -40 °C.", ">= 20 mm; <= 60 mm; -10 degC; -40 degC"),
        ("Plate costs €400 per m², bar $5/kg and a bolt £2 per piece.", "400 EUR/m²; 5 USD/kg; 2 GBP"),
        ("钢材每千克25元，流量不得超过每小时50立方米，每台3千克。", "25 元/千克; <= 50 立方米/小时; 3 千克"),
    ],
)
def test_a_number_has_a_direction_only_where_its_words_settle_one(text, expected):
    assert "; ".join(map(read, numbers(text))) == expected


@pytest.mark.parametrize(
    ("text", "advisory"),
    [
        ("总成本控制在6000元以内，重量尽量轻。", [False]),
        ("It must weigh under 9 kg, ideally under 7 kg, and cost under 400 EUR.", [False, True, False]),
        ("Keep it under 9 kg, preferably under 7 kg.", [False, True]),
        ("It should weigh under 9 kg and cost under 400 EUR, but must fly 25 km.", [True, True, False]),
        ("Ideally, it weighs under 9 kg and costs under 400 EUR.", [True, True]),
        ("Keep it under 9 kg, ideally.", [True]),
        ("No part may weigh over 25 kg. It may cost at most 400 EUR. It may be 2 m long.", [False, False, True]),
    ],
)
def test_a_preference_in_one_clause_does_not_soften_or_harden_another(text, advisory):
    assert [clause.advisory for clause in clauses_of([from_text(text)]) if clause.numbers] == advisory


def test_a_budget_may_be_a_limit():
    assert clauses_of([from_text("The budget is €3000.")])[0].demands


def test_equal_numbers_are_each_quoted_at_their_own_place():
    text = "# Hoist\n\n5. The **hook** weighs 5 kg,\n   and the chain 15 kg, the drum 5 kg."

    quotes = [number.quote for number in numbers(text)]

    assert [(quote.text, quote.place) for quote in quotes] == [
        ("5 kg", "line 3, column 24"),
        ("15 kg", "line 4, column 18"),
        ("5 kg", "line 4, column 34"),
    ]
    assert all(text[quote.start : quote.end] == quote.text for quote in quotes)


@pytest.mark.parametrize(
    "text",
    [
        "It must last at least 2 million cycles.",
        "~~It must weigh under 9 kg.~~",
        "It must run for at least 1 h 30 min.",
        "The bore must be at least 1 1/2 inch.",
    ],
)
def test_what_cannot_be_read_safely_gives_no_number(text):
    (clause,) = clauses_of([from_text(text)])

    assert clause.obstacle and not clause.numbers

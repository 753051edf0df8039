from decimal import Decimal

import pytest

from workbench.importers.sheet_files.number_formats import formatted, shown_text

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
SHOWN = [
    (0.1 + 0.2, "General", "0.3"),
    (1200, "General", "1200"),
    (-2.5, "0", "-3"),
    (1234567.891, "#,##0.00", "1,234,567.89"),
    (12000, "#,##0,", "12"),
    (12345678, '0.0,,"M"', "12.3M"),
    (500, '0 "g"', "500 g"),
    (500, "General\\ \\m\\m", "500 mm"),
    (5, "0.0_%", "5.0"),
    (5, '0"%"', "5%"),
    (0.955, "0.0%", "95.5%"),
    (7, '"REQ-"000', "REQ-007"),
    (123456, "000\\-000", "123-456"),
    (0.5, "#.##", ".5"),
    (1.1, "0.00", "1.10"),
    (12345, "0.00E+00", "1.23E+04"),
    (0.00047, "##0.0E+0", "470.0E-6"),
    (9.999, "0.0E+00", "1.0E+01"),
    (1.5, "# ?/?", "1 1/2"),
    (0.3125, "# ??/16", "5/16"),
    (-40, "0;[Red](0)", "(40)"),
    (0.2, "+0.0;-0.0;0", "+0.2"),
    (-1234.5, ACCOUNTING, "$(1,234.50)"),
    (-1234.5, ACCOUNTING.replace(";", ""), "$(1,234.50)"),
    (12.5, "#,##0.00\\ [$€-407]", "12.50 €"),
    (2500, '[>=1000]0.0," kW";0" W"', "2.5 kW"),
    (250, '[>=1000]0.0," kW";0" W"', "250 W"),
    (3, ";;;", ""),
    (True, "General", "TRUE"),
    ("text", "0.0", "text"),
]


@pytest.mark.parametrize(("value", "number_format", "text"), SHOWN)
def test_a_number_is_shown_as_a_spreadsheet_shows_it(value, number_format, text):
    assert shown_text(value, number_format) == text


@pytest.mark.parametrize(
    ("value", "number_format", "parts"),
    [
        (12345, '#,##0, "kN"', ("", "12.345", "kN")),
        (5, "0.0_%", ("", "5", "")),
        (-40, '0 "°C";(0 "°C")', ("", "-40", "°C")),
        (-1234.5, ACCOUNTING, ("$", "-1234.5", "")),
        (2.54, '"≤ "0.0', ("≤", "2.54", "")),
    ],
)
def test_the_number_is_scaled_and_never_rounded(value, number_format, parts):
    shown = formatted(value, number_format)
    assert (shown.before, shown.number, shown.after) == (parts[0], Decimal(parts[1]), parts[2])

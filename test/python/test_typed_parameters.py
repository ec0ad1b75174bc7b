"""elastix parameter files as people type and save them."""

from pathlib import Path

import pytest
from elastix_files import BASE, PAIR, column, write_keys, write_pair

CLEAN = '(Transform "TranslationTransform")\n(FixedImageDimension 3)\n(TransformParameters 0.5 -20.25 3)\n'
TOML = 'Transform = "TranslationTransform"\nFixedImageDimension = 3\nTransformParameters = [0.5, -20.25, 3]\n'


def typed(values):
    return CLEAN.replace("0.5 -20.25 3", values)


def describe(oclreg, text, name="a.txt", status=0):
    Path(name).write_text(text)
    return oclreg("info", name, status=status)


@pytest.mark.parametrize(
    "text",
    [
        *map(typed, ["0.5, -20.25, 3", "0.5,-20.25,3", "0,5 -20,25 3", "0,5;-20,25;3", "0,5, -20,25, 3"]),
        "Transform of scan B (left)\n\n# typed by hand\n" + CLEAN,
        CLEAN.replace("(Transform", "(TRANSFORM").replace("FixedImage", "fixedimage") + "(ComputeZYX False)",
        CLEAN + '(UseDirectionCosines "True")',
    ],
)
def test_it_reads_as_a_clean_file(oclreg, text):
    assert describe(oclreg, text).stdout == describe(oclreg, CLEAN).stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (typed("1,500 2 3"), "line 3: a comma in '1,500'"),
        (typed("1,5"), "line 3: a comma in '1,5'"),
        (typed("1,200.5 2 3"), "line 3: a comma in '1,200.5'"),
        (typed(","), "line 3: a setting needs a value"),
        ("NumberOfParameters 3\n" + CLEAN, "line 1: a setting is written"),
        (CLEAN + "more words", "line 4: a setting is written"),
    ],
)
def test_a_doubt_is_named(oclreg, text, cause):
    assert cause in describe(oclreg, text, status=1).stderr


def test_the_last_letter_tells_the_two_gain_keys_apart(oclreg):
    write_pair(2)
    keys = {"Optimizer": "StandardGradientDescent", "sp_A": 9, "sp_a": 3, "sp_alpha": 1}
    oclreg("elastix", *PAIR, "-p", write_keys("p.txt", BASE | keys), "-out", "o")
    assert column("o/IterationInfo.0.R0.txt", "3:StepSize")[0] == pytest.approx(3 / (9 + 1))


def test_toml_takes_any_letter_in_a_string_and_none_outside(oclreg):
    Path("é 100%41.txt").write_text(CLEAN)
    chained = describe(oclreg, TOML + 'InitialTransformParameterFileName = "é 100%41.txt" # µm', "a.toml")
    assert "2 transforms" in chained.stdout
    for line in ("Spacing = 2 µm", "[=]"):
        assert "a.toml: line 4" in describe(oclreg, TOML + line, "a.toml", status=1).stderr

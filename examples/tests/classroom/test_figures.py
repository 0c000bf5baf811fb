from pathlib import Path

from examples.classroom.figures import pictures


def test_the_pictures_are_in_step_with_the_fly():
    for name, svg in pictures().items():
        assert (Path(__file__).parents[2] / "classroom/pages" / name).read_text(
            encoding="utf-8"
        ) == svg


def test_they_show_the_numbers_that_the_tutorial_works_by_hand():
    layers, divergence = pictures().values()
    assert all(f">{value}<" in layers for value in ("1.39", "1.10", "0.69", "2.48"))
    assert ">0.82<" in divergence and "μ + σ = 0.46" in divergence

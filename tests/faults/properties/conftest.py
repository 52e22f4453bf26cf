import pytest
from hypothesis import HealthCheck, Phase, given, settings


@pytest.fixture
def for_all(full_size, record_property):
    """Try a property at once, on seeded examples: as many as the first size or, at full size, the second."""

    def trying(strategy, quick, full, shrink=True):
        def run(holds):
            tried = []

            @settings(
                max_examples=full if full_size else quick,
                derandomize=True,
                deadline=None,
                report_multiple_bugs=False,
                suppress_health_check=list(HealthCheck),
                phases=[Phase.generate, *[Phase.shrink] * shrink],
            )
            @given(strategy)
            def check(example):
                holds(example)
                tried.append(None)

            check()
            record_property("examples", len(tried))

        return run

    return trying

import workbench as wb


def test_the_tuned_preset_changes_only_placeholders_and_meets_its_targets():
    tuned = wb.game("subversion").preset("tuned")
    assert {tuned.fields[name].origin for name in tuned.changes} == {"placeholder"}
    results = wb.simulate(tuned, "tactician", 10_000, seed=1, progress=False)
    for seat in (0, 1):
        assert results.win_rate(seat).low < 0.51
    assert 12 < results.mean("length").low < results.mean("length").high < 20
    assert results.draw_rate().high < 0.05

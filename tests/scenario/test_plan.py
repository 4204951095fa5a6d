"""Everything that is settled before a kernel starts: parameters, grids and finding notebooks."""

import shutil
from pathlib import Path

import pytest

from tests.paths import STORED
from workbench.engine.errors import BadInput
from workbench.scenario.grid import Request, read_grid
from workbench.scenario.notebook import Scenario, Typed
from workbench.scenario.plan import plan
from workbench.study.keeping.scenario_file import notebook_text

PARAMETERS = """games: int = 100
code = "a"
share = 0.5
loud = False
sizes = [3, 6]
quick = {"games": 10}"""


@pytest.fixture
def notebook(tmp_path):
    path = tmp_path / "question.ipynb"
    path.write_text(notebook_text("# Is it *fair*?", [PARAMETERS]))
    return path


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("games", " 2_000", 2000),
        ("games", "1e3", 1000),
        ("code", "007", "007"),
        ("share", "1", 1.0),
        ("loud", "True", True),
        ("loud", "no", False),
        ("sizes", "[1,2]", [1, 2]),
        ("sizes", "4, 5", [4, 5]),
    ],
)
def test_a_parameter_takes_the_type_of_its_default(notebook, name, typed, value):
    checked = Scenario.read(notebook).checked({name: Typed(typed)})[name]
    assert (checked, type(checked)) == (value, type(value))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-p gmes 5", "Did you mean 'games'"),
        ("-p games many", "games takes a whole number"),
        ("-p games 2.5", "games takes a whole number"),
        ("-p loud maybe", "true or false"),
        ("-p sizes 1,x", "sizes takes a list"),
        ("-p games", "a name and a value"),
        ("--rules gone.toml", "gone.toml"),
        ("question.ipynb --accept", "several times"),
        ("questoin.ipynb", "question.ipynb"),
    ],
)
def test_bad_arguments(command, notebook, arguments, message):
    done = command("scenario", "run", notebook.name, *arguments.split())
    assert done.code == 2
    assert message in done.text


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.replace('"parameters"', '"other"'), "no parameters cell"),
        (lambda text: text[:200], "not a notebook"),
        (lambda text: "[]", "not a notebook"),
        (lambda text: text.replace('{\\"games', '{\\"gmes'), "Did you mean 'games'"),
    ],
)
def test_bad_notebooks(command, notebook, damage, message):
    notebook.write_text(damage(notebook.read_text()))
    done = command("scenario", "run", notebook)
    assert done.code == 2
    assert message in done.text


def test_a_parameters_cell_may_hold_magics_and_several_names_a_line(notebook):
    notebook.write_text(notebook_text("# Why?", ["%precision 2\ngames, seed = 5, 1\na = b = 'x'"]))
    assert Scenario.read(notebook).defaults == {"games": 5, "seed": 1, "a": "x", "b": "x"}


def test_someone_elses_page_is_never_replaced(command, notebook):
    Path("index.html").write_text("mine")
    assert command("scenario", "run", notebook, "--out", ".").code == 2
    assert Path("index.html").read_text() == "mine"


@pytest.mark.parametrize("name", ["grid-v1.toml", "grid-v1.yaml"])
def test_a_version_1_grid_crosses_its_lists(notebook, name):
    grid = Path(shutil.copy(STORED / name, notebook.parent))
    jobs = plan([grid], Request(parameters={"share": Typed("0.1")}))
    assert [(job.all_parameters["games"], job.request.settings) for job in jobs] == [
        (50, {"connect": 3}),
        (50, {"connect": 4}),
        (60, {"connect": 3}),
        (60, {"connect": 4}),
        (10, {}),
    ]
    assert len({job.slug for job in jobs}) == 5
    assert jobs[0].question == "Is it fair?"
    assert jobs[0].command.endswith("-p games 50 -p share 0.1 --set connect=3")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("run: [{notebok: a.ipynb}]", "Did you mean 'notebook'"),
        ("run: [{notebook: a.ipynb, set: {a: []}}]", "list for a is empty"),
        ("run: [{notebook: a.ipynb, set: 3}]", "set: it should hold names and values"),
        ("run: [", "not valid YAML"),
        ("run: !!python/name:os.getcwd", "not valid YAML"),
        ("run: [&a {notebook: a.ipynb}, *a]", "alias"),
        ("", "lists no runs"),
        ("run: [{notebook: a, set: {a: L, b: L, c: L}}]".replace("L", str([*range(99)])), "1,000"),
    ],
)
def test_bad_grids(tmp_path, text, message):
    (tmp_path / "grid.yaml").write_text(text)
    with pytest.raises(BadInput, match=message):
        read_grid(tmp_path / "grid.yaml")


@pytest.mark.parametrize(
    ("default", "given", "value"),
    [
        ("(1, 2)", Typed("4, 5"), (4, 5)),
        ("[(1, 2)]", [[3, 4]], [(3, 4)]),
        ("{'a'}", Typed("b, 7"), {"b", "7"}),
        ("{5: 100}", {"7": 50}, {7: 50}),
        ("{5: 100}", Typed('{"7": 50}'), {7: 50}),
        ("{'a': 1}", {"7": 2}, {"7": 2}),
        ("[]", Typed("1, a"), [1, "a"]),
        ("None", Typed("{1: (2, 3)}"), {1: (2, 3)}),
    ],
)
def test_collections_keep_their_types_and_the_printed_command_gives_them_again(
    notebook, default, given, value
):
    notebook.write_text(notebook_text("# Why?", [f"x = {default}"]))
    (job,) = plan([notebook], Request(parameters={"x": given}))
    (again,) = plan([notebook], Request(parameters={"x": Typed(job.options[-1])}))
    assert job.all_parameters == again.all_parameters == {"x": value}


@pytest.mark.parametrize("name", ["grid.toml", "grid.yaml"])
def test_a_grid_past_its_size_is_refused(tmp_path, name):
    (tmp_path / name).write_text("#" * 200_001)
    with pytest.raises(BadInput, match="limit of 200,000 bytes"):
        read_grid(tmp_path / name)


def test_a_grid_counts_each_notebook_in_a_folder(notebook):
    shutil.copy(notebook, notebook.with_stem("other"))
    grid = notebook.with_name("grid.toml")
    grid.write_text(f"[[run]]\nnotebook = '.'\nparameters = {{games = {[*range(501)]}}}")
    with pytest.raises(BadInput, match="more than 1,000 runs"):
        plan([grid], Request())

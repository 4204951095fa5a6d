"""The HTML templates of reports and charts. Whatever goes into them is escaped."""

import jinja2

from workbench.engine.version import VERSION

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("workbench.scenario"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values, version=VERSION)

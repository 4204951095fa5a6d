# Makes `game` from `base`, the unchanged game. The values are in version.toml.
def makes_line(s, rules, column, row):
    """The top row wins."""
    return row == rules.rows - rules.short


game = base.variant(
    "",
    makes_line=makes_line,
    short=wb.rule(1, "Short.", low=1, high=3, origin="house"),
)

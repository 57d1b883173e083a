from minddial.orchestration import play
from minddial.orchestration.viewer.content import game_content


def test_a_table_of_rated_pairs_is_a_grid_with_each_figure_in_its_place():
    game = play("reviewers", ["baseline"] * 2, max_turns=1)
    grid = game_content(game, None, None)[1]["tables"][0][0]["table"]
    rows = {row[0]: row for row in grid.rows}
    assert len(rows) == 8
    for reviewer, paper, affinity in game.views[0].table.rows:
        assert rows[reviewer][grid.columns.index(paper)] == affinity

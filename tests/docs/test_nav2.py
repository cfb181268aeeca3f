"""The Nav2 settings in docs/live.md, read as Nav2 reads them.

The defaults here are those of ObstacleLayer::onInitialize() and of the collision monitor.
"""

import textwrap

import manual
import pytest
import yaml

SCANNER_HEIGHT_M = 0.3
SOURCE_DEFAULTS = {
    "data_type": "LaserScan",
    "marking": True,
    "clearing": False,
    "min_obstacle_height": 0.0,
    "max_obstacle_height": 0.0,
}
# The stock nav2_params.yaml has these layers, of these classes.
STOCK_LAYERS = {
    "local_costmap": ("voxel_layer", "nav2_costmap_2d::VoxelLayer"),
    "global_costmap": ("obstacle_layer", "nav2_costmap_2d::ObstacleLayer"),
}


@pytest.fixture(scope="module")
def nav2():
    blocks = manual.FENCED.findall((manual.ROOT / "docs/live.md").read_text())
    (code,) = (code for language, code in blocks if language == "yaml" and "costmap" in code)
    return yaml.safe_load(textwrap.dedent(code))


@pytest.mark.parametrize("costmap", STOCK_LAYERS)
def test_a_masked_return_marks_the_costmap(nav2, costmap):
    parameters = nav2[costmap][costmap]["ros__parameters"]
    name, plugin = STOCK_LAYERS[costmap]
    assert name in parameters["plugins"]
    layer = parameters[name]
    assert layer["plugin"] == plugin
    (source,) = (SOURCE_DEFAULTS | layer[each] for each in layer["observation_sources"].split())
    assert (source["topic"], source["data_type"]) == ("/scan_masked", "LaserScan")
    assert source["marking"]
    assert source["clearing"]
    assert source["min_obstacle_height"] <= SCANNER_HEIGHT_M <= source["max_obstacle_height"]
    # rclcpp refuses a whole number for a parameter that is declared as a double.
    assert isinstance(source["max_obstacle_height"], float)


def test_the_localizer_and_the_collision_monitor_get_the_masked_scan(nav2):
    assert nav2["amcl"]["ros__parameters"]["scan_topic"] == "scan_masked"
    monitor = nav2["collision_monitor"]["ros__parameters"]
    sources = [monitor[name] for name in monitor["observation_sources"]]
    assert sources == [{"type": "scan", "topic": "/scan_masked"}]
    assert "/**" not in nav2

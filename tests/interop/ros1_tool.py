"""Runs under the Python that has ROS 1's rosbag.

ros1_tool.py read BAG: decodes every message by the bag's own definitions, and prints a list.
ros1_tool.py copy BAG OUT COMPRESSION: rewrites it with ROS's writer.
"""

import hashlib
import json
import sys

import rosbag


def read(path):
    found = []
    with rosbag.Bag(path) as bag:
        for topic, raw, time, header in bag.read_messages(raw=True, return_connection_header=True):
            _, data, md5sum, _, message_class = raw
            message_class().deserialize(data)
            assert message_class._md5sum == md5sum, f"{topic} has another definition's checksum"
            found.append(
                {
                    "topic": topic,
                    "log_ns": time.to_nsec(),
                    "sha256": hashlib.sha256(data).hexdigest(),
                    "latching": header.get("latching") == b"1",
                }
            )
    print(json.dumps(found))


def copy(path, out, compression):
    with rosbag.Bag(path) as bag, rosbag.Bag(out, "w", compression, 20_000) as copied:
        for topic, raw, time, header in bag.read_messages(raw=True, return_connection_header=True):
            copied.write(topic, raw, time, raw=True, connection_header=header)


if __name__ == "__main__":
    {"read": read, "copy": copy}[sys.argv[1]](*sys.argv[2:])

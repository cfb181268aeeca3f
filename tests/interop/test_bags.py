"""navmend's bags in rosbags, ROS 1's own reader and @mcap/core, and theirs in navmend."""

import json
import math
from hashlib import sha256

from harness import HERE, InteropTest
from robot_bags import STORES, TOPICS, decoded_messages, generation, raw_messages, write_robot_bag
from rosbags.highlevel import AnyReader

COMPRESSIONS = {"bag": ["none", "bz2", "lz4"], "mcap": ["none", "lz4", "zstd"], "db3": ["none"]}


def digests(messages):
    return [(topic, time_ns, sha256(data).hexdigest()) for topic, time_ns, data in messages]


def listed(messages):
    return [(each["topic"], int(each["log_ns"]), each["sha256"]) for each in messages]


class Rosbags(InteropTest):
    def test_finds_every_message_unchanged(self):
        for source, ending in [("in.bag", "bag"), ("in.db3", "mcap"), ("in.mcap", "db3")]:
            bag = write_robot_bag(self.folder / source)
            for compression in COMPRESSIONS[ending]:
                with self.subTest(source=source, compression=compression):
                    out = self.navmend("convert", bag, f"o.{ending}", "--compression", compression)
                    self.assertTrue(raw_messages(out) == raw_messages(bag))

    def test_finds_every_field_after_a_translation(self):
        for source, name in [("a.bag", "o.mcap"), ("b.bag", "o.db3"), ("c.mcap", "o.bag")]:
            with self.subTest(source=source, out=name):
                bag = write_robot_bag(self.folder / source, count=3)
                out = self.navmend("convert", bag, name)
                self.assertEqual(decoded_messages(out), decoded_messages(bag))

    def test_agrees_with_each_checksum_and_definition(self):
        for source, name in [("in.bag", "o.db3"), ("in.db3", "o.bag")]:
            out = self.navmend("convert", write_robot_bag(self.folder / source, count=1), name)
            with AnyReader([out]) as reader:
                self.assertEqual({link.topic: link.msgtype for link in reader.connections}, TOPICS)
                for link in reader.connections:
                    for store in (STORES[generation(out)], reader.typestore):
                        if generation(out) == 1:
                            self.assertEqual(link.digest, store.generate_msgdef(link.msgtype)[1])
                        else:
                            self.assertEqual(link.digest, store.hash_rihs01(link.msgtype))

    def test_decodes_what_was_encoded_from_a_table(self):
        table = "time_s,x_m,y_m,yaw_rad,-10,0,10,bound_0\n5.5,1,2,0,1.5,2.5,inf,0.125\n"
        (self.folder / "scans.csv").write_text(table)
        for ending in COMPRESSIONS:
            with self.subTest(ending=ending):
                out = self.navmend("convert", "scans.csv", f"o.{ending}")
                found = {topic: message for topic, _, message in decoded_messages(out)}
                self.assertEqual(found["/scan"]["header"]["stamp"], {"sec": 5, "nanosec": 5e8})
                self.assertAlmostEqual(found["/scan"]["angle_max"], math.radians(10))
                self.assertTrue(math.isnan(found["/scan"]["ranges"][1]))
                self.assertEqual(found["/scan_filled"]["ranges"], [1.5, 2.5, math.inf])
                self.assertEqual(found["/scan_bound"]["ranges"], [0, 0.125, 0])
                (link,) = found["/tf"]["transforms"]
                self.assertEqual(link["transform"]["translation"], {"x": 1, "y": 2, "z": 0})


class Ros1(InteropTest):
    def rosbag(self, *words):
        done = self.run_tool("/usr/bin/python3", HERE / "ros1_tool.py", *words)
        self.assertEqual(done.stderr, "")  # Where it complains of a definition.
        return done.stdout

    def test_reads_ours_in_every_compression(self):
        bag = write_robot_bag(self.folder / "in.mcap")
        for compression in COMPRESSIONS["bag"]:
            with self.subTest(compression=compression):
                out = self.navmend("convert", bag, "o.bag", "--compression", compression)
                found = json.loads(self.rosbag("read", out))
                self.assertTrue(listed(found) == digests(raw_messages(out)))
                self.assertEqual(len(found), len(raw_messages(bag)))
                self.assertEqual({m["topic"] for m in found if m["latching"]}, {"/tf_static"})

    def test_writes_what_navmend_reads(self):
        bag = write_robot_bag(self.folder / "in.bag", count=50)
        for compression in COMPRESSIONS["bag"]:
            with self.subTest(compression=compression):
                self.rosbag("copy", bag, "theirs.bag", compression)
                out = self.navmend("convert", "theirs.bag", "o.bag")
                self.assertTrue(raw_messages(out) == raw_messages(bag))


class McapCore(InteropTest):
    def mcap(self, *words):
        return self.run_tool("node", HERE / "mcap_tool.cjs", *words).stdout

    def test_reads_ours_by_the_index_and_as_a_stream(self):
        bag = write_robot_bag(self.folder / "in.db3")
        sent = digests(raw_messages(bag))
        for compression in COMPRESSIONS["mcap"]:
            with self.subTest(compression=compression):
                out = self.navmend("convert", bag, "o.mcap", "--compression", compression)
                found = json.loads(self.mcap("read", out))
                self.assertTrue(listed(found["messages"]) == sent)
                self.assertEqual((found["streamed"], found["counted"]), (len(sent), len(sent)))

    def test_loses_nothing_of_theirs_in_any_layout(self):
        self.mcap("write", "usual.mcap", "{}")
        wanted = json.loads(self.mcap("read", "usual.mcap"))
        self.assertEqual(wanted["attachments"], [["mount.txt", "text/plain", "upside down"]])
        no_summary = dict.fromkeys(
            ["repeatSchemas", "repeatChannels", "useChunkIndex", "useStatistics"], False
        )
        for layout in ({}, {"useChunks": False}, {"useMessageIndex": False}, no_summary):
            with self.subTest(layout=layout):
                self.mcap("write", "theirs.mcap", json.dumps(layout))
                out = self.navmend("convert", "theirs.mcap", "o.mcap")
                self.assertEqual(json.loads(self.mcap("read", out)), wanted)

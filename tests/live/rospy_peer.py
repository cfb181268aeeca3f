"""A ROS 1 peer on rospy. It speaks the protocol of peers.py on its standard input and output."""

import sys
import threading
import time

import rospy

MD5_DIGITS = 32
printing = threading.Lock()


def tell(event, topic, data=b""):
    line = f"{event} {topic} {time.monotonic_ns()} {len(data)}\n"
    with printing:
        sys.stdout.buffer.write(line.encode() + data)
        sys.stdout.buffer.flush()


def opaque_class(name, description):
    facts = {"_md5sum": description[:MD5_DIGITS], "_full_text": description[MD5_DIGITS:]}
    return type("Opaque", (rospy.AnyMsg,), {"_type": name, **facts})


def subscribe(topic, kind):
    subscriber = rospy.Subscriber(
        topic, kind, lambda message: tell("message", topic, message._buff), tcp_nodelay=True
    )
    while subscriber.get_num_connections() == 0:
        time.sleep(0.02)
    tell("matched", topic)


def main():
    rospy.init_node("peer", [], anonymous=True, disable_rostime=True, disable_signals=True)
    publishers = {}
    for line in sys.stdin.buffer:
        command, topic, name, how, size = line.decode().split()
        data = sys.stdin.buffer.read(int(size))
        if command == "send":
            message = publishers[topic].data_class()
            message._buff = data
            publishers[topic].publish(message)
            continue
        kind = opaque_class(name, data.decode())
        if command == "advertise":
            publishers[topic] = rospy.Publisher(topic, kind, latch=how == "latched", queue_size=0)
        else:
            threading.Thread(target=subscribe, args=(topic, kind), daemon=True).start()


if __name__ == "__main__":
    main()

"""FOIDL and BUFOIDL: functions as first-order decision lists."""

"""Writing a task for another system. Each module has `write(export) -> {file name or ending: text}`."""

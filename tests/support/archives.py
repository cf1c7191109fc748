"""Writing VP archives and folders of files."""

import struct


def entry(offset, size, name):
    return struct.pack("<II32sI", offset, size, name if isinstance(name, bytes) else name.encode(), 0)


def packed(data, entries):
    return struct.pack("<4sIII", b"VPVP", 2, 16 + len(data), len(entries)) + data + b"".join(entries)


def archive(files):
    data, entries = b"", []
    for name, content in files.items():
        *folders, last = name.split("/")
        content = content.encode() if isinstance(content, str) else content
        entries += [entry(0, 0, each) for each in folders]
        entries += [entry(16 + len(data), len(content), last), *[entry(0, 0, "..")] * len(folders)]
        data += content
    return packed(data, entries)


def write(folder, files):
    """A dict among the files is an archive."""
    for name, content in files.items():
        content = archive(content) if isinstance(content, dict) else content
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder

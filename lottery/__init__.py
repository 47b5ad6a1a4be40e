import sys

from lottery.released.importer import OldNames

sys.meta_path.insert(0, OldNames())

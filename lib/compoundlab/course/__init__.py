"""What the notebooks need beyond the library: self-checks for their exercises, and a way on without a download."""

from compoundlab.course.checking import check
from compoundlab.course.choosing import example_of
from compoundlab.course.offline import if_available

__all__ = ["check", "example_of", "if_available"]

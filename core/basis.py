"""An orthonormal basis, for the truncated SVDs of documents and of words."""

import numpy as np

from core.kernel import kernel


@kernel
def orthonormal(vectors: np.ndarray) -> np.ndarray:
    """Q of a QR decomposition. SciPy's and NumPy's own calls would hold the window up."""
    return np.linalg.qr(vectors)[0]

"""The losses that the linear models minimise, with their gradients, Hessians and margins."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mini_ml._validation import Floats, Indices
from mini_ml.links import log_softmax, sigmoid, softmax

_ALL = slice(None)


@dataclass
class LinearLoss:
    """The mean of a loss over the rows, plus an L2 penalty."""

    X: Floats  # (n, d + 1); the first column is all ones, for the intercept
    y: Indices  # (n,), each 0, 1, ..., K - 1
    penalty: Floats  # (d + 1,), the strength on each column; 0 for the intercept
    w: Floats | None = None  # (n,), the weights of the rows, with mean 1

    def weighted(self, values: Floats, rows: Indices | slice = _ALL) -> Floats:
        """Values with an entry for each row along their last axis, times the rows' weights."""
        return values if self.w is None else values * self.w[rows]


class LogisticLoss(LinearLoss):
    """The log loss of two classes. Derived in chapter 2."""

    def __call__(self, theta: Floats, rows: Indices | slice = _ALL) -> tuple[float, Floats]:
        X, y = self.X[rows], self.y[rows]
        z = X @ theta
        losses = np.logaddexp(0, np.where(y == 1, -z, z))  # -log p if y is 1, else -log(1 - p)
        loss = float(self.weighted(losses, rows).mean() + self.penalty @ theta**2 / 2)
        return loss, X.T @ self.weighted(sigmoid(z) - y, rows) / len(y) + self.penalty * theta

    def hessian(self, theta: Floats) -> Floats:
        z = self.X @ theta
        B = self.X * np.sqrt(self.weighted(sigmoid(z) * sigmoid(-z)))[:, None]  # √(p(1 - p)) x
        return B.T @ B / len(B) + np.diag(self.penalty)

    def margins(self, theta: Floats) -> Floats:
        """How far each score is on the side of the true class."""
        return (2 * self.y - 1) * (self.X @ theta)


class SoftmaxLoss(LinearLoss):
    """The cross-entropy of K classes. Derived in chapter 6."""

    def __call__(self, theta: Floats, rows: Indices | slice = _ALL) -> tuple[float, Floats]:
        X, y = self.X[rows], self.y[rows]
        W = theta.reshape(-1, X.shape[1])  # (K, d + 1), a row for each class
        true = y, np.arange(len(y))
        log_p = log_softmax(W @ X.T, axis=0)  # (K, n): sums over classes are quickest this way
        error = np.exp(log_p)
        error[true] -= 1  # p minus the one-hot label
        loss = -self.weighted(log_p[true], rows).mean() + np.sum(self.penalty * W**2) / 2
        return loss, (self.weighted(error, rows) @ X / len(y) + self.penalty * W).ravel()

    def hessian(self, theta: Floats) -> Floats:
        W = theta.reshape(-1, self.X.shape[1])
        p = softmax(W @ self.X.T, axis=0)
        H = np.zeros(W.shape + W.shape)
        for j, k in combinations(range(len(W)), 2):
            B = self.X * np.sqrt(self.weighted(p[j] * p[k]))[:, None]
            H[j, :, k] = H[k, :, j] = -(B.T @ B) / len(B)
        for k in range(len(W)):  # p(1 - p) is p times the sum of the other probabilities
            H[k, :, k] = np.diag(self.penalty) - H[k].sum(axis=1)
        return H.reshape(W.size, W.size)

    def margins(self, theta: Floats) -> Floats:
        return class_margins(self.X @ theta.reshape(-1, self.X.shape[1]).T, self.y)


def class_margins(z: Floats, y: Indices) -> Floats:
    """How far the true class's score is above each of the others, shape (n, K - 1)."""
    is_true = np.arange(z.shape[1]) == y[:, None]
    return z[is_true][:, None] - z[~is_true].reshape(len(z), -1)

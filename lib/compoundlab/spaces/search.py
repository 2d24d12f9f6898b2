"""Exact nearest neighbours.

Search is bound by memory traffic, so a copy of the vectors in 8 bits is scanned first. The rounding error
has a known bound, and every word that could be among the best within that bound is scored again in full
precision. The result is the same as that of a plain search. A processor that multiplies 8 bits slowly scans a copy
in 16 bits instead, for a single query.
"""

from functools import cached_property

import torch
from torch import Tensor

from compoundlab.device import has_fast_int8

SCORES_AT_ONCE = 2**22  # 16 MB, which stays in the processor's cache
GROUP = 32  # rows whose best score stands for them all in the first look at a block of scores
MIN_SCREENED = 4096  # words; below this the plain search is as quick
MAX_SCREENED_K = 100
HALF_ERROR = 2e-3  # of a cosine in 16 bits: both vectors and their product are each rounded by up to 2⁻¹¹
FEW = 32  # queries, for which the words are best on the left of the product


class Index:
    def __init__(self, vectors: Tensor) -> None:
        self.vectors = vectors
        self.screens = len(vectors) >= MIN_SCREENED and has_fast_int8(vectors.device)

    def search(self, queries: Tensor, k: int) -> tuple[Tensor, Tensor]:
        """Cosines and rows of the ``k`` best words for each unit query, best first."""
        method = self._screened if self.screens and k <= MAX_SCREENED_K and len(queries) else self._plain
        if not self.screens and len(queries) == 1 and self.vectors.is_cpu and len(self.vectors) >= MIN_SCREENED:
            method = self._halved
        if len(queries) <= 256:
            return method(queries, k)
        cosines, rows = zip(*(method(batch, k) for batch in queries.split(256)), strict=True)
        return torch.cat(cosines), torch.cat(rows)

    def _plain(self, queries: Tensor, k: int) -> tuple[Tensor, Tensor]:
        step = max(k, 4 * SCORES_AT_ONCE // max(len(queries), 1))
        best = queries.new_empty(len(queries), 0)
        rows = best.long()
        for start in range(0, len(self.vectors), step):
            block = self.vectors[start : start + step]
            scores = (block @ queries.T).T if len(queries) <= FEW else queries @ block.T
            cosines, within = scores.topk(min(k, len(block)))
            best, order = torch.cat([best, cosines], 1).topk(k)
            rows = torch.cat([rows, within + start], 1).gather(1, order)
        return best, rows

    @cached_property
    def _halves(self) -> Tensor:
        return self.vectors.half()

    def _halved(self, queries: Tensor, k: int) -> tuple[Tensor, Tensor]:
        rough = (self._halves @ queries[0].half()).float()
        rows = (rough >= rough.topk(k).values[-1] - 2 * HALF_ERROR).nonzero()[:, 0]
        if len(rows) < k:  # the query is no number
            return self._plain(queries, k)
        cosines, best = (self.vectors[rows] @ queries[0]).topk(k)
        return cosines[None], rows[best][None]

    @cached_property
    def _codes(self) -> tuple[Tensor, Tensor, float, float]:
        """8-bit rows, each dimension's step, the longest rounding error, and the longest row of codes."""
        count, dimensions = self.vectors.shape
        step = torch.maximum(self.vectors.amax(0), -self.vectors.amin(0)).clamp_min(1e-12) / 127
        codes = torch.zeros(count + -count % GROUP, dimensions, dtype=torch.int8)
        error = length = 0.0
        for block, out in zip(self.vectors.split(1024), codes[:count].split(1024), strict=True):
            rounded = (block / step).round_()
            out.copy_(rounded)
            length = max(length, float(rounded.norm(dim=1).max()))
            error = max(error, float(rounded.mul_(step).sub_(block).norm(dim=1).max()))
        return codes, step, error, length

    def _screened(self, queries: Tensor, k: int) -> tuple[Tensor, Tensor]:
        codes, step, error, length = self._codes
        scaled = queries * step
        unit = scaled.abs().amax(1) / 127  # what one point of an integer score is worth
        scaled /= unit[:, None]
        rounded = scaled.round()
        # By Cauchy-Schwarz a score is off by at most this bound, so two scores by at most twice that.
        bound = (error + 1e-5) / unit + (scaled - rounded).norm(dim=1) * length
        margin = (2 * bound + 1).clamp_max(2**29).int()
        probes = rounded.to(torch.int8).T.contiguous()

        n = len(queries)
        leaders = torch.full((k, n), -(2**30), dtype=torch.int32)
        found, total = [], 0
        size = SCORES_AT_ONCE // n // GROUP * GROUP
        for start in range(0, len(codes), size):
            scores = torch._int_mm(codes[start : start + size], probes)
            scores[len(self.vectors) - start :] = -(2**31)  # padding
            scores = scores.view(-1, GROUP, n)
            peaks = scores.amax(1)
            leaders = torch.cat([leaders, peaks]).topk(k, dim=0).values
            floor = leaders[-1] - margin
            group, query = (peaks >= floor).nonzero(as_tuple=True)
            close = scores[group, :, query]
            hit, offset = (close >= floor[query, None]).nonzero(as_tuple=True)
            found.append((query[hit], group[hit] * GROUP + offset + start, close[hit, offset]))
            total += len(hit)
            if total > 20_000 * n:  # the words are too alike for 8 bits to tell them apart
                return self._plain(queries, k)
        query, rows, score = (torch.cat(parts) for parts in zip(*found, strict=True))
        keep = score >= floor[query]
        return self._rescore(queries, query[keep], rows[keep], k)

    def _rescore(self, queries: Tensor, query: Tensor, rows: Tensor, k: int) -> tuple[Tensor, Tensor]:
        pieces = zip(query.split(2048), rows.split(2048), strict=True)
        cosines = torch.cat(
            [self.vectors.index_select(0, r).mul_(queries.index_select(0, q)).sum(1) for q, r in pieces]
        )
        order = (4 * query - cosines.double()).argsort()  # by query, then best first
        firsts = torch.searchsorted(query[order], torch.arange(len(queries)))
        best = order[firsts[:, None] + torch.arange(k)]
        return cosines[best], rows[best]

"""An LSTM over the sliding windows of a series."""

import torch
from capymoa.stream import Schema
from torch import Tensor, nn

from scl_moa.learners.neural.architectural.progressive import frozen_copy
from scl_moa.learners.neural.core.growth import padded


class WindowedLSTM(nn.Module):
    """Takes consecutive rows, and gives each one's logits. Every window starts from a zero state.

    In training, a row's logits are their mean over the windows that hold it. Otherwise they are
    those of the window that ends with it. A column that comes `after` another reads that one's
    hidden state before its inputs.
    """

    lstm: nn.LSTM

    def __init__(
        self, schema: Schema, hidden: int, window: int, after: "WindowedLSTM | None" = None
    ) -> None:
        super().__init__()
        self.window = window
        # In a plain list, so that they are no parameters of this module.
        self.earlier: list[nn.LSTM] = []
        if after is not None:
            self.earlier = [*after.earlier, frozen_copy(after.lstm)]
        inputs = schema.get_num_attributes() + hidden * bool(self.earlier)
        self.lstm = nn.LSTM(inputs, hidden, batch_first=True)
        self.head = nn.Linear(hidden, schema.get_num_classes())

    def forward(self, x: Tensor) -> Tensor:
        rows, size = len(x), min(self.window, len(x))
        windows = x.flatten(1).unfold(0, size, 1).transpose(1, 2)
        state = windows[:, :, :0]
        for lstm in (*self.earlier, self.lstm):
            # Inputs that came after a column was frozen are at the end, and it does not read them.
            state = lstm(torch.cat((state, windows), 2)[:, :, : lstm.input_size])[0]
        logits: Tensor = self.head(state)
        if not self.training:
            return torch.cat((logits[0, :-1], logits[:, -1]))
        places = torch.arange(rows, device=x.device).unfold(0, size, 1).flatten()
        sums = logits.new_zeros(rows, logits.shape[2]).index_add(0, places, logits.flatten(0, 1))
        return sums / places.bincount()[:, None]

    def grow_inputs(self, more: int) -> None:
        self.lstm.input_size += more
        weights = self.lstm.get_parameter("weight_ih_l0")
        weights.data = padded(weights.data, (len(weights), self.lstm.input_size))

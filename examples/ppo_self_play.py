"""PPO in self-play, with its exact exploitability over training. It needs PyTorch.

Example: python examples/ppo_self_play.py "hexapawn & tictactoe" --games 500000
"""

import argparse

import combined_games as cg
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

ENVIRONMENTS, HORIZON, MINIBATCH, EPOCHS = 256, 16, 512, 2
CLIP, TRACE = 0.2, 0.8


class PPO:
    """One network plays both seats. It sees every position from the mover's side."""

    def __init__(
        self, game: cg.Game, seed: int, width: int = 128, rate: float = 2e-3, entropy: float = 0.15
    ) -> None:
        torch.manual_seed(seed)
        self.network = nn.Sequential(
            *(nn.Linear(game.observation_size, width), nn.ReLU()),
            *(nn.Linear(width, width), nn.ReLU()),
            nn.Linear(width, game.action_count + 1),
        )
        self.optimiser = torch.optim.Adam(self.network.parameters(), lr=rate)
        self.entropy = entropy
        self.envs = cg.VectorEnv(game, ENVIRONMENTS)
        self.now = self.envs.reset()
        self.games_due = 0

    def forward(self, observations: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The logarithm of each action's chance, and the position's value for the mover."""
        out = self.network(observations)
        return out[:, 1:].masked_fill(~mask, -1e9).log_softmax(1), out[:, 0].tanh()

    def think(self, batch: cg.Batch | cg.Step) -> tuple[Tensor, Tensor]:
        with torch.no_grad():
            return self.forward(torch.from_numpy(batch.observations), torch.from_numpy(batch.mask))

    def policy(self, batch: cg.Batch) -> Tensor:
        """With exploration nearly off: each chance to the fourth power."""
        return (4 * self.think(batch)[0]).softmax(1)

    def train(self, games: int) -> dict[str, int]:
        self.games_due += games
        done = {"games": 0, "steps": 0}
        while self.games_due > 0:
            experience, finished = self.play()
            self.improve(experience)
            self.games_due -= finished
            done["games"] += finished
            done["steps"] += ENVIRONMENTS * HORIZON
        return done

    def play(self) -> tuple[list[Tensor], int]:
        """Some moves in every game, each with its advantage, and the number of games that ended."""
        moves = []
        for _ in range(HORIZON):
            before, (logs, value) = self.now, self.think(self.now)
            action = torch.multinomial(logs.exp(), 1)
            self.now = self.envs.step(action[:, 0].numpy())
            moves.append((before, action, logs.gather(1, action)[:, 0], value, self.now))

        # Returns are carried back as Player 1's, since a skip lets one player move twice running.
        target, rows = self.think(self.now)[1] * sign(self.now.players), []
        for before, action, log, value, after in reversed(moves):
            reward = torch.from_numpy(after.rewards[:, 0])
            if after.truncated.any():
                # A game that was cut off is worth what the position is in which it stood.
                seen = (
                    torch.from_numpy(after.final_observations),
                    torch.from_numpy(after.final_mask),
                )
                rest = self.forward(*seen)[1].detach() * sign(after.final_players)
                reward = torch.where(torch.from_numpy(after.truncated), rest, reward)
            own = torch.where(torch.from_numpy(after.done), reward, target) * sign(before.players)
            seen = torch.from_numpy(before.observations), torch.from_numpy(before.mask)
            rows.append((*seen, action, log, own, own - value))
            target = (TRACE * own + (1 - TRACE) * value) * sign(before.players)
        finished = sum(int(after.done.sum()) for *_, after in moves)
        return [torch.cat(column) for column in zip(*rows, strict=True)], finished

    def improve(self, experience: list[Tensor]) -> None:
        for _ in range(EPOCHS):
            for rows in torch.randperm(len(experience[0])).split(MINIBATCH):
                observations, mask, action, old, target, advantage = (it[rows] for it in experience)
                logs, value = self.forward(observations, mask)
                ratio = (logs.gather(1, action)[:, 0] - old).exp()
                gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
                entropy = -(logs.exp() * logs).sum(1)
                loss = (value - target).square() - gain - self.entropy * entropy
                self.optimiser.zero_grad()
                loss.mean().backward()
                self.optimiser.step()


def sign(players: NDArray[np.int8]) -> Tensor:
    """1 where Player 1 is to move, and -1 where Player 2 is."""
    return torch.from_numpy(3 - 2 * players).float()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="hexapawn & tictactoe")
    parser.add_argument("--games", type=int, default=500_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", help="a folder for the CSV files, the plots and the report")
    arguments = parser.parse_args()

    # A small network is no faster on more threads, and its sums then come out the same everywhere.
    torch.set_num_threads(1)
    trained = cg.train(
        arguments.game,
        PPO,
        episodes=arguments.games,
        checkpoints=[max(arguments.games // part, 1) for part in (100, 20, 5, 2)],
        seed=arguments.seed,
        out=arguments.out,
    )
    columns = ["episodes", "steps", "against_random_wins", "optimal_share", "exploitability"]
    print(trained.checkpoints[[*columns, "verdict"]].to_string(index=False), trained, sep="\n\n")

    def greedy(batch: cg.Batch) -> Tensor:
        logs = trained.model.think(batch)[0]
        return logs == logs.amax(1, keepdim=True)

    print("\nAlways playing its likeliest move:\n", cg.verify(arguments.game, greedy), sep="\n")


if __name__ == "__main__":
    main()

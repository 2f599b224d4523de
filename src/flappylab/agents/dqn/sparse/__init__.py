"""The pixel network's update on a CPU, without the products that are zero.

Nothing is approximated. Two facts remove most of the work.

1. Most of the screen is black. A black screen has activations too, from the biases, but they are
   the same in every state. So they are computed once. A layer's input is cut into *cells* of 64
   numbers, and a state *lists* only the cells in which it differs from the black screen:

       the black screen      a state         its listed cells
           a b c d           a b X d             . . X .
           e f g h           e Y Z h             . Y Z .

       its output = the black screen's output + (X - c) W₁ + (Y - f) W₂ + (Z - g) W₃

2. ReLU turns most numbers to zero. The weights lie in *tiles* of 64 by 64, which fit the fastest
   cache, and a cell's bit mask picks the rows of a tile that it needs:

       X = (0, 2, 0, 5)      mask = 0 1 0 1      X W = 2 × row 1 of W + 5 × row 3 of W

The gradients rely on unequal inputs giving unequal outputs. That holds for weights that began at
random, as ours do, but not for a kernel that was set to zero.

Read layer.py (the arrays), forward.py, backward.py, then trunk.py, which runs them on several
threads. tiling.py says where each weight lies. head.py has the small layers on top, and network.py
and learner.py join it all to the DQN. Every sum has a fixed order, so that all CPUs, and any
number of threads, give the same bits.
"""

% Explains each visit to the door by a vehicle that the visitor was beside earlier.
% The best answer leaves the fewest visitors unexplained: those are the strangers.

#const sure = 900.

visit(P, T) :- happensAt(certainty(at_door, P, C), T), C >= sure.
could_bring(V, P) :- happensAt(certainty(beside, P, V, C), T), C >= sure, visit(P, U), T < U.

{ came_with(P, V) : could_bring(V, P) } 1 :- visit(P, _).
stranger(P) :- visit(P, _), not came_with(P, _).

#minimize { 1, P : stranger(P) }.
#show came_with/2.
#show stranger/1.

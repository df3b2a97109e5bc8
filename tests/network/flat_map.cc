// SPDX-License-Identifier: LGPL-3.0-or-later
// Obeys lines such as "set 3 7", and prints the map's entries after each.
#include <iostream>
#include <string>

#include "ciphermote/common/FlatMap.h"

int main()
{
    ciphermote::FlatMap<int> map;
    std::string command;
    std::uint64_t key = 0;
    for (int value = 0; std::cin >> command >> key >> value; std::cout << '\n') {
        if (command == "set")
            map.set(key, value);
        else if (command == "erase")
            map.erase(key);
        else if (command == "below")
            map.eraseIf([&](int each) { return each < value; });
        else
            map.clear();
        map.forEach([&](std::uint64_t each, int) { std::cout << each << ':' << *map.find(each) << ' '; });
    }
}

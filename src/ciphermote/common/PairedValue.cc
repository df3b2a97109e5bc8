// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/common/PairedValue.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "ciphermote/common/StreamRng.h"

namespace ciphermote {

namespace {

constexpr int points = 1021;

cRNG *activeGenerator = nullptr;

/** While it lives, `Paired` modules take their uniform numbers from `next`. */
class Generator : public UniformRng
{
  public:
    explicit Generator(std::function<double()> next)
        : next(std::move(next)), outer(std::exchange(activeGenerator, this))
    {
    }
    ~Generator() override { activeGenerator = outer; }

    double doubleRand() override
    {
        numDrawn++;
        return next();
    }

  private:
    std::function<double()> next;
    cRNG *outer;
};

double numberOf(const cPar& parameter)
{
    if (parameter.getType() != cPar::INT)
        return parameter.doubleValue();
    try {
        return parameter.intValue();
    }
    catch (const cRuntimeError& error) {
        throw cRuntimeError("%s. It is a whole number: draw it with intuniform(), or wrap the expression in int()",
                            error.what());
    }
}

/** Coordinate `axis` of a point of a Korobov lattice, whose points cover the unit cube far more evenly than chance. */
double latticeCoordinate(int point, int axis)
{
    constexpr int multiplier = 390; // points over the golden ratio squared, which spreads pairs of axes best
    for (; axis > 0; axis--)
        point = (point * multiplier + 1) % points;
    return (point + 0.5) / points;
}

} // namespace

PairedValue::PairedValue(const cPar& parameter) : parameter(&parameter)
{
    std::vector<double> values = sample();
    least = *std::min_element(values.begin(), values.end());
    most = *std::max_element(values.begin(), values.end());
    mean = isRandom() ? std::accumulate(values.begin(), values.end(), 0.0) / values.size() : least;
}

std::vector<double> PairedValue::sample() const
{
    std::vector<double> values;
    int point = 0, axis = 0;
    Generator lattice([&] { return latticeCoordinate(point, axis++); });
    auto isConstant = [&] { return point == 2 && lattice.getNumbersDrawn() == 0 && values[0] == values[1]; };
    for (; point < points && !isConstant(); point++, axis = 0)
        values.push_back(numberOf(*parameter));
    return values;
}

bool PairedValue::dependsOnTime() const
{
    const char *name = parameter->getName();
    for (const auto *owner = check_and_cast<cComponent *>(parameter->getOwner()); owner;
         owner = owner->getParentModule())
        if (owner->hasPar(name) && owner->par(name).isExpression() &&
            owner->par(name).str().find("simTime") != std::string::npos)
            return true;
    return false;
}

double PairedValue::draw(Stream& stream) const
{
    Generator own([&] { return stream.next(); });
    return numberOf(*parameter);
}

double PairedValue::getShareAbove(double limit) const
{
    std::vector<double> values = sample();
    double above = std::count_if(values.begin(), values.end(), [&](double value) { return value > limit; });
    return above / values.size();
}

cRNG *PairedValue::getActiveGenerator()
{
    return activeGenerator;
}

} // namespace ciphermote

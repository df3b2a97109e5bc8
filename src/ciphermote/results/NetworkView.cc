// SPDX-License-Identifier: LGPL-3.0-or-later
#include <memory>

#include "ciphermote/common/Modules.h"
#include "ciphermote/common/Parameters.h"
#include "ciphermote/contract/IAssociation.h"
#include "ciphermote/lifetime/Nodes.h"
#include "ciphermote/security/LinkSecurity.h"
#include "inet/mobility/contract/IMobility.h"

namespace ciphermote {

/** See NetworkView.ned. */
class NetworkView : public cSimpleModule
{
  protected:
    int numInitStages() const override { return NUM_INIT_STAGES; }

    void initialize(int stage) override
    {
        if (stage != INITSTAGE_LAST || !hasGUI())
            return;
        nodes = std::make_unique<Nodes>(getParentModule());
        placeIcons();
        cCanvas *canvas = getParentModule()->getCanvas();
        heading = addText(canvas, {20, 32}, cFigure::Font("", 11, cFigure::FONT_BOLD));
        legend = addText(canvas, {20, 54}, cFigure::Font("", 9));
        for (const Nodes::Node& node : *nodes)
            glyphs.push_back(makeGlyph(canvas, node));
    }

    void refreshDisplay() const override
    {
        int sensors = 0, alive = 0;
        std::map<std::string, int> users;
        for (const Glyph& glyph : glyphs)
            users[cipherOf(glyph)]++;
        auto fewer = [](const auto& a, const auto& b) { return a.second < b.second; };
        std::string usual = std::max_element(users.begin(), users.end(), fewer)->first;
        for (int i = 0; i < nodes->size(); i++) {
            const Nodes::Node& node = (*nodes)[i];
            sensors += node.sink ? 0 : 1;
            alive += node.sink || node.battery->isDead() ? 0 : 1;
            draw(i, usual);
        }
        auto seconds = static_cast<long>(calendar().now());
        heading->setText(opp_stringf("Day %ld, %02ld:%02ld:%02ld     %d of %d sensors alive     Link cipher: %s%s",
                                     seconds / 86400, seconds / 3600 % 24, seconds / 60 % 60, seconds % 60, alive,
                                     sensors, usual.c_str(), describeSchedule().c_str())
                             .c_str());
        legend->setText(opp_stringf("Bar: battery left.   Arrow: route.   Orange ring: CPU busy.   Cross: dead.   "
                                    "Neighbours are about %.3g m apart.",
                                    typicalMetres)
                            .c_str());
    }

  private:
    struct Glyph {
        cFigure::Point centre;
        cLineFigure *route;
        cOvalFigure *busy;
        cRectangleFigure *charge;
        LinkSecurity *security;
        const IAssociation *association;
    };

    static constexpr double left = 130, top = 120, barWidth = 34, barHeight = 6, ringRadius = 17;

    static std::string cipherOf(const Glyph& glyph)
    {
        return glyph.security ? glyph.security->getSuite().getCurrent().getCipher().name : "none";
    }

    std::string describeSchedule() const
    {
        const auto& columns = (*nodes)[0].record->getColumns();
        const auto slot = columns.find("timeslot_s");
        if (const IRouting *routing = (*nodes)[0].routing; routing && !routing->getRoundTime().isZero())
            return opp_stringf("     Round %.0f", routing->getRoundAt(calendar().now()));
        return slot == columns.end() ? "" : opp_stringf("     Slot: %g ms", 1e3 * slot->second.value);
    }

    static std::string labelOf(const Glyph& glyph, const std::string& usualCipher)
    {
        if (glyph.association && !glyph.association->isJoined())
            return "scanning";
        return cipherOf(glyph) == usualCipher ? "" : cipherOf(glyph);
    }

    static cTextFigure *addText(cCanvas *canvas, const cFigure::Point& at, const cFigure::Font& font)
    {
        auto *text = new cTextFigure();
        text->setPosition(at);
        text->setFont(font);
        canvas->addFigure(text);
        return text;
    }

    /** Scales the median distance to a nearest neighbour to pixelsBetweenNodes. */
    void placeIcons()
    {
        std::vector<IMobility *> placed = modulesIn<IMobility>(getParentModule());
        std::vector<double> nearest;
        Coord least(INFINITY, INFINITY), most(-INFINITY, -INFINITY);
        for (IMobility *one : placed) {
            const Coord& position = one->getCurrentPosition();
            least = least.min(position);
            most = most.max(position);
            nearest.push_back(INFINITY);
            for (IMobility *other : placed)
                if (double metres = position.distance(other->getCurrentPosition()); metres > 0)
                    nearest.back() = std::min(nearest.back(), metres);
        }
        std::sort(nearest.begin(), nearest.end());
        typicalMetres = nearest[nearest.size() / 2];
        double scale = within(par("pixelsBetweenNodes"), 1, 1000) / typicalMetres;
        for (IMobility *one : placed) {
            Coord pixels = (one->getCurrentPosition() - least) * scale + Coord(left, top);
            cModule *node = check_and_cast<cModule *>(one)->getParentModule();
            centres[node] = {std::round(pixels.x), std::round(pixels.y)};
            node->getDisplayString().setTagArg("p", 0, std::lround(pixels.x));
            node->getDisplayString().setTagArg("p", 1, std::lround(pixels.y));
        }
        cDisplayString& background = getParentModule()->getDisplayString();
        background.setTagArg("bgb", 0, std::lround(std::max(980.0, left + (most.x - least.x) * scale + 70)));
        background.setTagArg("bgb", 1, std::lround(std::max(300.0, top + (most.y - least.y) * scale + 60)));
    }

    Glyph makeGlyph(cCanvas *canvas, const Nodes::Node& node)
    {
        std::vector<LinkSecurity *> security = modulesIn<LinkSecurity>(node.module);
        cFigure::Point at = centres.at(node.module);
        Glyph glyph{at,
                    new cLineFigure(),
                    new cOvalFigure(),
                    new cRectangleFigure(),
                    security.empty() ? nullptr : security.front(),
                    findInNode<IAssociation>(node.module)};
        glyph.route->setEndArrowhead(cFigure::ARROW_BARBED);
        glyph.busy->setBounds({at.x - ringRadius, at.y - ringRadius, 2 * ringRadius, 2 * ringRadius});
        glyph.busy->setLineColor(cFigure::Color(240, 130, 0));
        glyph.busy->setLineWidth(4);
        glyph.charge->setBounds({at.x - barWidth / 2, at.y - ringRadius - barHeight - 3, barWidth, barHeight});
        glyph.charge->setFilled(true);
        glyph.charge->setVisible(!node.battery->isMains());
        cRectangleFigure *outline = glyph.charge->dup();
        outline->setFillColor(cFigure::WHITE);
        glyph.charge->setOutlined(false);
        for (cFigure *figure : std::initializer_list<cFigure *>{glyph.route, glyph.busy, outline, glyph.charge}) {
            figure->setZIndex(-1); // under the icons
            canvas->addFigure(figure);
        }
        return glyph;
    }

    bool isHead(int index) const { return (*nodes)[index].routing && (*nodes)[index].routing->isClusterHead(); }

    /** Of the routes to this node: each cluster has its head's. */
    cFigure::Color colourOf(int index) const
    {
        return isHead(index) ? cFigure::GOOD_DARK_COLORS[index % cFigure::NUM_GOOD_DARK_COLORS]
                             : cFigure::Color(70, 110, 170);
    }

    void draw(int index, const std::string& usualCipher) const
    {
        const Nodes::Node& node = (*nodes)[index];
        const Glyph& glyph = glyphs[index];
        bool dead = node.battery->isDead();
        double fraction = dead ? 0 : std::clamp(node.battery->getFraction(), 0.0, 1.0);
        cFigure::Rectangle bar = glyph.charge->getBounds();
        bar.width = barWidth * fraction;
        glyph.charge->setBounds(bar);
        glyph.charge->setFillColor(fraction > 0.2 ? cFigure::Color(40, 150, 70) : cFigure::Color(210, 40, 40));
        glyph.busy->setVisible(Cpu::of(node.module)->isBusy());

        int next = dead ? Nodes::none : nodes->nextHop(index);
        glyph.route->setVisible(next != Nodes::none);
        if (next != Nodes::none) {
            glyph.route->setLineColor(colourOf(isHead(index) ? index : next));
            glyph.route->setLineWidth(isHead(index) ? 4 : 2);
            cFigure::Point way = glyphs[next].centre - glyph.centre;
            cFigure::Point gap = way * (ringRadius / std::max(2 * ringRadius, way.getLength()));
            glyph.route->setStart(glyph.centre + gap);
            glyph.route->setEnd(glyphs[next].centre - gap);
        }
        cDisplayString& display = node.module->getDisplayString();
        display.setTagArg("i2", 0, dead ? "status/cross" : "");
        display.setTagArg("t", 0, dead ? "" : isHead(index) ? "head" : labelOf(glyph, usualCipher).c_str());
        display.setTagArg("t", 1, "r");
    }

    std::unique_ptr<Nodes> nodes;
    std::map<const cModule *, cFigure::Point> centres;
    std::vector<Glyph> glyphs;
    cTextFigure *heading = nullptr, *legend = nullptr;
    double typicalMetres = 1;
};

Define_Module(NetworkView);

} // namespace ciphermote

#include "navmend/data/sink.hpp"

#include "navmend/base/detail/options.hpp"

namespace navmend {

void describe(EstimatesAs& estimates_as, OptionTable& table) {
  table
      .add_choice("estimates_as", estimates_as,
                  {{"marked", EstimatesAs::kMarked}, {"fix", EstimatesAs::kFix}},
                  "'fix' gives estimated fixes a status that consumers accept")
      .flag("HOW");
}

}  // namespace navmend

package wine.cellarbook.alert;

import java.util.List;
import org.apache.ibatis.annotations.*;

@Mapper
interface AlertRuleMapper {

  @Insert("insert into alert_rules values (#{rule.id}, #{wineryId}, #{rule.title}, #{rule.formula})")
  void insert(AlertRule rule, String wineryId);

  @Select("select id, title, formula from alert_rules where winery_id = #{wineryId} order by title")
  List<AlertRule> ofWinery(String wineryId);

  @Delete("delete from alert_rules where id = #{id} and winery_id = #{wineryId}")
  boolean delete(String id, String wineryId);
}
